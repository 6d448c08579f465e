"""Reading mazes that other people drew or typed."""
