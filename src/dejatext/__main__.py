"""`python -m dejatext` is the `dejatext` command."""

from dejatext.cli import main

if __name__ == "__main__":
    main()
