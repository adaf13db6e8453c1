#!/usr/bin/env python3
"""`python3 manage.py start` sets up and serves; `python3 manage.py help` lists the other commands."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("leadcheck needs Python 3.11 or newer.")

    from leadcheck import bootstrap, cli

    bootstrap.enter_environment(sys.argv)
    if sys.argv[1:2] == ["test"]:
        bootstrap.run_tests(sys.argv[2:])
    cli.main()
