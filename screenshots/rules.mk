.PHONY: screenshots

screenshots: $(BUILD)/warpstep
	@sh screenshots/render.sh $< screenshots
