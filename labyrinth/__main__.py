import gc


def main() -> None:
    # No command leaves much cyclic garbage, and collecting slows imports by a fifth.
    gc.set_threshold(200_000, 50, 100)
    try:
        from labyrinth.cli import main as command

        command.main()
    except KeyboardInterrupt:  # It came before the command could listen for it.
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
