"""`python -m logicpref`."""

from logicpref.cli.main import main

if __name__ == "__main__":
    main()
