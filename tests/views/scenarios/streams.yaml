title: Streams, priorities and a hole in shared memory
gpu: toy
hardware: {sms: 4, schedulers: 2}
kernels:
  - {name: short, grid: 4, block: 64, shared: 12 KiB, stream: a, program: sleep 100}
  - {name: long, grid: 4, block: 128, shared: 20 KiB, stream: b, program: sleep 900}
  - {name: big, grid: 6, block: 96, shared: 24 KiB, stream: c, priority: -1, at: 50, program: sleep 300}
  - {name: after, grid: 8, block: 32, stream: b, program: sleep 200}
  - {name: late, grid: 2, block: 32, at: 1200, program: sleep 200}
