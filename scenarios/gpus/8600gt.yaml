# Cycles count the shader clock.
name: 8600 GT
base: sm_11
figures:
  - source: TechPowerUp's GPU database (second-hand)
    hardware:
      sms: 4
      bandwidth: 22.4 GB/s
  - source: assumed
    hardware:
      clock_mhz: 1188
      memory.channels: 2
