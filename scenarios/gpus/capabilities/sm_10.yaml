name: sm_10
base: tesla
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 1.0
  - source: NVIDIA's occupancy spreadsheet, through github.com/karthikeyann/cuda-calculator
    hardware:
      warps_per_sm: 24
      registers_per_sm: 8K
      registers_per_block: 8K
      register_unit: 256
  - source: assumed, after the 8800 GTX
    hardware:
      sms: 16
      gpcs: 1
      clock_mhz: 1350
      bandwidth: 86.4 GB/s
      memory.channels: 6
