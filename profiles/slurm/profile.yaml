# snakemake --profile profiles/slurm
# Needs the executor plugin: pip install snakemake-executor-plugin-slurm
# Each job asks for its own memory, time and cores. Add what your cluster asks for under default-resources,
# such as `slurm_partition: short` or `slurm_account: mylab`.
executor: slurm
jobs: 50
cores: 400
# The most cores that one job asks for. Lower it for smaller nodes, or those jobs will wait for ever.
max-threads: 4
# Seconds to wait for a file written on another node.
latency-wait: 60
keep-going: true
default-resources:
  mem_mb: 4000
  runtime: 30
