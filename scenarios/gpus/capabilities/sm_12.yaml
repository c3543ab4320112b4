name: sm_12
base: tesla
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 1.2
      sms_per_tpc: 3
  - source: NVIDIA's occupancy spreadsheet, through github.com/karthikeyann/cuda-calculator
    hardware:
      warps_per_sm: 32
      registers_per_sm: 16K
      registers_per_block: 16K
      register_unit: 512
  - source: assumed, after the GT 240
    hardware:
      sms: 12
      gpcs: 1
      clock_mhz: 1340
      bandwidth: 54.4 GB/s
      memory.channels: 2
