name: B200
base: sm_100
figures:
  - source: TechPowerUp's GPU database (second-hand)
    hardware:
      sms: 148
      clock_mhz: 1965
  - source: measured by Dewing, github.com/markdewing/AI_kernels
    hardware:
      memory.l2_bytes: 126.5 MiB
  - source: assumed
    hardware:
      bandwidth: 8000 GB/s
      gpcs: 8
      memory.channels: 64
      memory.l2_bytes_per_cycle: 10176
