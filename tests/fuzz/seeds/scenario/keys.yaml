version: 1
title: "Every key"
gpu: sm_90
seed: 7
x-base: &base {registers: 40, block: [8, 8]}
hardware:
  sms: 4
  carveouts: [0, 64K, 228K]
  latency: {dram: 1.5 us, fp32: 2}
  bandwidth: 90 GB/s
debugger: [{at: 50, duration: 9}]
kernels:
  - <<: *base
    name: a
    grid: 4x2
    cluster: 2
    shared: 1.5 KiB
    carveout: 50%
    stream: s
    priority: -1
    program: &code |
      ldg v  # load
      launch b
    measured: {cycles: 1.2e3}
  - {name: b, grid: 2, static_shared: 64, program: "ffma x, x\nstg x"}
  - {grid: 2, at: 10, process: p, cooperative: true, barriers: 2, shared_opt_in: no, program: *code}
