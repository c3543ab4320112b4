# `make bench` prints the figures in docs/performance.md; `make bench PARTS="keys seek"` only those.
.PHONY: bench
bench: $(BUILD)/tests/bench/bench $(BUILD)/warpstep
	@$< $(PARTS)

$(BUILD)/tests/bench/bench: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/*.c)) $(BUILD)/libwarpstep.a
	@$(LINK) -o $@ $^ $(LIBRARIES)
