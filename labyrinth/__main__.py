from labyrinth.cli.main import main

main()
