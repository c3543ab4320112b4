# Cycles count the shader clock.
name: GTX 280
base: sm_13
figures:
  - source: TechPowerUp's GPU database (second-hand)
    hardware:
      sms: 30
      bandwidth: 141.7 GB/s
  - source: assumed
    hardware:
      clock_mhz: 1296
      memory.channels: 8
