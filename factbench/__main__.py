from factbench.cli import main

main(prog_name="factbench")
