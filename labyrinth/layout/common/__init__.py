"""What layouts share."""
