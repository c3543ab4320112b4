name: sm_121
base: blackwell-geforce
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 12.1
  - source: assumed, after the GB10
    hardware:
      sms: 48
      gpcs: 4
      clock_mhz: 2400
      bandwidth: 273 GB/s
      memory.l2_bytes: 24 MiB
      memory.channels: 8
      memory.l2_bytes_per_cycle: 288
