from fuzzops.cli.app import main

main()
