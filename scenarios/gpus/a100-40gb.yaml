name: A100 SXM4 40 GB
base: a100
aliases: [A100 SXM 40GB]
figures:
  - source: NVIDIA's whitepaper or data sheet (second-hand)
    hardware:
      bandwidth: 1555 GB/s
