import sys

from tulkki.cli.main import main

sys.exit(main())
