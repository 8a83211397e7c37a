from penname.cli import main

main()
