.PHONY: accuracy
accuracy: $(BUILD)/tests/accuracy/accuracy
	@test -d "$(PROFILES)" || { echo "Give a folder of exported reports: make accuracy PROFILES=DIR" >&2; exit 2; }
	@$< $(if $(STALLS),--stalls) "$(PROFILES)"/*/

$(BUILD)/tests/accuracy/accuracy: %: %.o $(BUILD)/libwarpstep.a
	@$(LINK) -o $@ $^ $(LIBRARIES)
