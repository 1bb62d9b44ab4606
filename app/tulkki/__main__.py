import sys


def start() -> int:
    try:  # the imports take long enough to be interrupted
        from tulkki.cli.main import main
    except KeyboardInterrupt:
        return 130
    return main()


if __name__ == "__main__":
    sys.exit(start())
