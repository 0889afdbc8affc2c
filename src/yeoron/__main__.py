from yeoron.cli import main

main()
