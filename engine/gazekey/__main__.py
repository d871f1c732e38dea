from gazekey.cli import main

main()
