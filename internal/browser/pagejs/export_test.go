package pagejs

// LinkModules lets a test call a module's functions, which the page script keeps to itself.
var LinkModules = linkModules
