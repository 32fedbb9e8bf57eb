# ASSIGNMENT CONFIG
generate: true
run_tests: true
export_cell:
  pdf: false
