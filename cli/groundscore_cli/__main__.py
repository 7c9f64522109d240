from groundscore_cli.main import main

main(prog_name="groundscore")
