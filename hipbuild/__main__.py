import sys

from hipbuild.cli import main

sys.exit(main())
