from jufa.cli import main

main()
