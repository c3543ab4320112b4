name: H200 SXM
base: sm_90
aliases: [H200 SXM5]
figures:
  - source: TechPowerUp's GPU database (second-hand)
    hardware:
      sms: 132
      clock_mhz: 1980
      bandwidth: 4890 GB/s
      memory.l2_bytes: 50 MiB
  - source: assumed
    hardware:
      gpcs: 8
      memory.channels: 48
      memory.l2_bytes_per_cycle: 6176
