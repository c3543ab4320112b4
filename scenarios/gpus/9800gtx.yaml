# Cycles count the shader clock.
name: 9800 GTX
base: sm_11
figures:
  - source: assumed
    hardware:
      sms: 16
      clock_mhz: 1688
      bandwidth: 70.4 GB/s
      memory.channels: 4
