name: AGX Orin 32 GB
base: orin
figures:
  - source: TechPowerUp's GPU database (second-hand)
    hardware:
      sms: 14
      clock_mhz: 930
  - source: assumed
    hardware:
      memory.l2_bytes_per_cycle: 552
