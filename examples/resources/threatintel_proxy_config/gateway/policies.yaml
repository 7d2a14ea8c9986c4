policies:
  authorization:
    - name: admins
      paths: [/portal/admin*]
      rule: any groups = "admin"
      action: permit
    - name: nobody_else
      paths: [/portal/admin*]
      rule: anyuser
      action: deny
    - name: staff
      paths: [/portal/*]
      rule: anyauth
      action: permit
    - name: deny_the_rest
      paths: ["*"]
      rule: anyuser
      action: deny
