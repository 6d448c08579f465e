def main() -> None:
    try:
        from labyrinth.cli import main as command
        from labyrinth.text import fonts

        fonts.reportlab_may_shape = False
        command.main()
    except KeyboardInterrupt:  # It came before the command could listen for it.
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
