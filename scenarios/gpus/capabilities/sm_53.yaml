name: sm_53
base: maxwell
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 5.3
      concurrent_kernels: 16
  - source: CUDA C++ Programming Guide and NVIDIA's cuda_occupancy.h
    hardware:
      registers_per_block: 32K
  - source: assumed, after the Jetson TX1
    hardware:
      sms: 2
      gpcs: 1
      clock_mhz: 998
      bandwidth: 25.6 GB/s
      memory.l2_bytes: 256 KiB
      memory.channels: 2
      memory.l2_bytes_per_cycle: 64
