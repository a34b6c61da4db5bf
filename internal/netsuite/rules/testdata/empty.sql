/* nothing */ ; ; -- want

; SELECT 1 FROM dual
