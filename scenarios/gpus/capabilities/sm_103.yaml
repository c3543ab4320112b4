name: sm_103
base: blackwell
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 10.3
      throughput.fp64: 2
  - source: assumed
    hardware:
      fp64_shared: true
      latency.fp64: 64
  - source: assumed, after the B300
    hardware:
      sms: 160
      gpcs: 8
      clock_mhz: 1965
      bandwidth: 8000 GB/s
      memory.l2_bytes: 126.5 MiB
      memory.channels: 64
      memory.l2_bytes_per_cycle: 10176
