# What the rules need, for --software-deployment-method conda. A test holds it to pyproject.toml.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - click>=8.1
      - filelock>=3.12
      - fonttools>=4.22
      - jinja2>=3.1
      - matplotlib>=3.9
      - numba>=0.60
      - numba<0.63; sys_platform == 'darwin' and platform_machine == 'x86_64'
      - numpy>=2.0.2
      - pandas>=3.0
      - pooch>=1.8
      - psutil>=5.9.6
      - pyarrow>=17
      - pydantic>=2.11
      - pygments>=2.17
      - pyreadstat>=1.3
      - python-calamine>=0.7.0
      - python-docx>=1.1.2
      - pyyaml>=6.0
      - rdata>=1.0
      - scipy>=1.15
      - snakemake>=9.20
      - tenacity>=9.1.4
      - webencodings>=0.5.1
      - xlrd>=2.0.2
