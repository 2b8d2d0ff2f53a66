package builtin

// The parameters of the steps that converters write and read.
//
//nolint:revive // each is documented by its tags
type (
	Goto   = gotoParams
	Reload = reloadParams

	Click     = clickParams
	Type      = typeParams
	Press     = pressParams
	Hover     = hoverParams
	TabKey    = tabKeyParams
	MouseMove = mouseMoveParams
	Select    = selectParams
	Check     = checkParams
	Upload    = uploadParams
	Drag      = dragParams
	Scroll    = scrollParams
	Swipe     = swipeParams
	Pinch     = pinchParams

	Wait          = waitParams
	Assert        = assertParams
	Evaluate      = evaluateParams
	SetConditions = conditionsParams
	CloseTab      = reference
)

// The parts that several input actions share.
//
//nolint:revive // each is documented by its tags
type (
	Place   = place
	Finding = finding
	Causing = causing
	Dialog  = dialogEffect
)
