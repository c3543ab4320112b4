title: Two processes take turns
gpu: toy
hardware: {time_slice: 400, save_bytes_per_cycle: 512}
kernels:
  - {name: train, grid: 4, block: 128, shared: 16 KiB, process: first, program: sleep 900}
  - {name: render, grid: 4, block: 64, shared: 8 KiB, process: second, program: sleep 600}
