"""`python -m vpl`"""

import sys

from vpl.cli.main import main

sys.exit(main())
