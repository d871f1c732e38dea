from gazekey.cli import main

main(prog_name="gazekey")
