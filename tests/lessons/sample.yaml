# Uses every kind of step, on figures that can be worked out by hand.
title: Two blocks to a core
lesson:
  question: What limits the blocks on an SM?
  chapter: Residency
gpu: toy
hardware: {threads_per_sm: 384, shared_per_sm: 1.5 KB}
kernels:
  - name: conv
    grid: 12
    block: 128
    shared: 520
    program: |
      ldg  v
      ffma x, v
      bar
expect: status == finished
steps:
  - caption: Each SM holds {sm.blocks} blocks, and {queued_blocks} wait. Block {kernel.next_block} finds {sm.shared_free} free.
    select: queue
    expect: [blocks_per_sm == 2, limited_by == shared, kernel.short_of == shared]
  - caption: "{warp.name} waits {warp.wait} more cycles at line {warp.line}."
    view: sm
    select: warp A0
    at: warp A0 stalls
    expect: warp.state == long_scoreboard
  - caption: With 500 bytes a block, how many fit?
    choices:
      - {text: Two, why: "Three blocks take {3 * shared}."}
      - {text: Three, right: true}
      - {text: Four, why: "{hardware.threads_per_sm} threads are all that fit."}
  - caption: "{blocks_per_sm} fit, and the run takes {100 * cycles / before.cycles:0}% of the time."
    set: {shared: 500}
    compare: true
    view: gpu
    at: first block retires + 1
    expect: cycles < 0.8 * before.cycles
  - caption: Fit six blocks on an SM.
    reset: true
    at: 0
    challenge:
      goal: blocks_per_sm >= 6
      may_change: [block, shared]
      solution: {block: 64, shared: 256}
      hint: An SM has {hardware.shared_per_sm}.
      status: An SM holds {blocks_per_sm} blocks.
