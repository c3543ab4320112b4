name: sm_110
base: blackwell
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 11.0
      throughput.fp64: 2
  - source: CUDA C++ Programming Guide and NVIDIA's cuda_occupancy.h
    hardware:
      warps_per_sm: 48
      blocks_per_sm: 24
      barriers_per_sm: 24
  - source: assumed
    hardware:
      fp64_shared: true
      latency.fp64: 64
  - source: assumed, after the Jetson AGX Thor
    hardware:
      sms: 20
      gpcs: 3
      clock_mhz: 1575
      bandwidth: 273 GB/s
      memory.l2_bytes: 32 MiB
      memory.channels: 8
      memory.l2_bytes_per_cycle: 432
