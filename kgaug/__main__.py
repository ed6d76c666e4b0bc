from kgaug.cli import main

main()
