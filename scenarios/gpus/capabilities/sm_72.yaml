name: sm_72
base: volta
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 7.2
      concurrent_kernels: 16
  - source: assumed
    hardware:
      fp64_shared: true
      throughput.fp64: 2
      latency.fp64: 54
  - source: assumed, after the Jetson AGX Xavier
    hardware:
      sms: 8
      gpcs: 1
      clock_mhz: 1377
      bandwidth: 136.5 GB/s
      memory.l2_bytes: 512 KiB
      memory.channels: 8
      memory.l2_bytes_per_cycle: 248
