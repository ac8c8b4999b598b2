import "./style/theme.css";
import "./style/shell.css";
import "./style/panels.css";

import { getSession } from "./api/client.ts";
import { make } from "./app/dom.ts";
import { describe, faultOf } from "./app/editor.ts";
import { start } from "./app/shell.ts";

getSession()
  .then(start)
  .catch((error) => document.body.append(make("p", { class: "empty", role: "alert" }, describe(faultOf(error)))));
