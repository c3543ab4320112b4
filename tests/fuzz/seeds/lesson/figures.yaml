gpu: toy
kernels: [{name: k, grid: 20, block: 64, program: ldg v; bar; stg v}]
steps:
  - caption: "{block.4.sm} {scheduler.0.selected} {(cycles - 1) / 2:1} {kernels.k.held_by} {limit.warps:%}"
    select: block 3 of k on sm 1
    at: when sm.1.warp.A0.state == barrier then + 2
    expect: [1% < stall_pct.barrier <= 99.5%, hardware.latency.dram ~ 100]
  - {caption: "{end.block.B.letter}", at: then block 17 placed - 3, select: scheduler 0, zoom: 4}
