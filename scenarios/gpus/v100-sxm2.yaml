name: V100 SXM2
base: v100
aliases: [V100 SXM, V100-SXM2-16GB, V100-SXM2-32GB]
figures:
  - source: assumed
    hardware:
      clock_mhz: 1530
