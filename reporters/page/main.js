// The report's script. It only adds to a page that can be read without it.
//
// html_script.go joins the modules into one by dropping their import lines,
// so no two may declare one name.

import {startAddress} from './address.js';
import {startCopyButtons} from './copy.js';
import {startViewer} from './viewer.js';

startCopyButtons();
startViewer();
startAddress();
