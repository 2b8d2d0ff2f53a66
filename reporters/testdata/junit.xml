<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="seqtest" tests="9" failures="3" errors="1" time="5.630">
 <testsuite name="api/health" file="sequences/api/health.json" tests="1" failures="0" errors="0" skipped="0" time="0.012">
  <properties>
   <property name="tags" value="contract"></property>
  </properties>
  <testcase classname="sequences.api" name="health" file="sequences/api/health.json" time="0.012"></testcase>
 </testsuite>
 <testsuite name="api/order" file="sequences/api/order.json" tests="1" failures="1" errors="0" skipped="0" time="0.020">
  <properties>
   <property name="tags" value="contract"></property>
  </properties>
  <testcase classname="sequences.api" name="order" file="sequences/api/order.json" time="0.020">
   <failure type="defect" message="step 3 of 4: assert {{var:order.body.total}} equals 42">at sequences/api/order.json:18: step 3 of 4: assert {{var:order.body.total}} equals 42
  got:     &#34;42.00&#34; (string)
  want:    42 (number)
  class:   defect</failure>
   <rerunFailure type="defect" message="step 3 of 4: assert {{var:order.body.total}} equals 42">
    <stackTrace>at sequences/api/order.json:18: step 3 of 4: assert {{var:order.body.total}} equals 42
  got:     &#34;42.00&#34; (string)
  want:    42 (number)
  class:   defect</stackTrace>
   </rerunFailure>
  </testcase>
 </testsuite>
 <testsuite name="api/v1.2/stock" file="sequences/api/v1.2/stock.json" tests="1" failures="0" errors="1" skipped="0" time="0.003">
  <properties>
   <property name="tags" value="contract"></property>
  </properties>
  <testcase classname="sequences.api.v1%2E2" name="stock" file="sequences/api/v1.2/stock.json" time="0.003">
   <error type="infrastructure" message="step 3 of 4: GET /stock: nothing listens at 127.0.0.1:4173">at sequences/api/v1.2/stock.json:5: step 3 of 4: GET /stock: nothing listens at 127.0.0.1:4173
  verdict: error (infrastructure failed, not a check)</error>
  </testcase>
 </testsuite>
 <testsuite name="broken" file="sequences/broken.json" tests="1" failures="1" errors="0" skipped="0" time="0.000">
  <testcase classname="sequences" name="broken" file="sequences/broken.json" time="0.000">
   <failure type="load" message="unknown tool &#34;inptu&#34;; did you mean &#34;input&#34;?">at sequences/broken.json:4: unknown tool &#34;inptu&#34;; did you mean &#34;input&#34;?</failure>
  </testcase>
 </testsuite>
 <testsuite name="shop/checkout" file="sequences/shop/checkout.json" tests="1" failures="1" errors="0" skipped="0" time="5.410" timestamp="2026-03-04T12:00:00Z">
  <properties>
   <property name="tags" value="ui,smoke"></property>
  </properties>
  <testcase classname="sequences.shop" name="checkout" file="sequences/shop/checkout.json" time="5.410">
   <failure type="step" message="step 3 of 4: click &#34;#pay&#34;: element is covered">at sequences/shop/checkout.json:31: step 3 of 4: click &#34;#pay&#34;: element is covered
  target:  &lt;button id=&#34;pay&#34;&gt;Pay now&lt;/button&gt;
  cover:   &lt;div class=&#34;cookie-banner&#34;&gt; at (640, 512)
  console: error: consent is undefined
           warning: slow network</failure>
   <system-out>[[ATTACHMENT|testdata/artifacts/page.png]]
[[ATTACHMENT|testdata/artifacts/dom.txt]]
[[ATTACHMENT|testdata/artifacts/lost.txt]]
[[ATTACHMENT|testdata/artifacts/invoice.pdf]]</system-out>
   <system-err>sequences/shop/checkout.json:44: DELETE /cart: status 500</system-err>
  </testcase>
 </testsuite>
 <testsuite name="shop/coupon" file="sequences/shop/coupon.json" tests="1" failures="0" errors="0" skipped="1" time="0.900">
  <properties>
   <property name="tags" value="ui"></property>
  </properties>
  <testcase classname="sequences.shop" name="coupon" file="sequences/shop/coupon.json" time="0.900">
   <skipped message="quarantined, failing: rounding is being reworked">quarantined, failing: rounding is being reworked
at sequences/shop/coupon.json:12: step 3 of 4: script: no element matches &#34;#coupon&#34;
  class:   drift</skipped>
  </testcase>
 </testsuite>
 <testsuite name="shop/gift card" file="sequences/shop/gift card.json" tests="1" failures="0" errors="0" skipped="1" time="0.000">
  <properties>
   <property name="tags" value="ui"></property>
  </properties>
  <testcase classname="sequences.shop" name="gift card" file="sequences/shop/gift card.json" time="0.000">
   <skipped message="not run: needs the payment sandbox">not run: needs the payment sandbox</skipped>
  </testcase>
 </testsuite>
 <testsuite name="shop/search" file="sequences/shop/search.json" tests="1" failures="0" errors="0" skipped="0" time="0.310">
  <properties>
   <property name="tags" value="ui"></property>
  </properties>
  <testcase classname="sequences.shop" name="search" file="sequences/shop/search.json" time="0.310">
   <flakyFailure type="step" message="step 3 of 4: wait &#34;.hit&#34;: not visible after 5s">
    <stackTrace>at sequences/shop/search.json:9: step 3 of 4: wait &#34;.hit&#34;: not visible after 5s</stackTrace>
   </flakyFailure>
   <system-out>[[ATTACHMENT|testdata/artifacts/page.png]]
flaky: passed on attempt 2</system-out>
  </testcase>
 </testsuite>
 <testsuite name="welcome" file="sequences/welcome.json" tests="1" failures="0" errors="0" skipped="0" time="0.150">
  <testcase classname="sequences" name="welcome" file="sequences/welcome.json" time="0.150">
   <system-out>warning: the page logged 1 error</system-out>
  </testcase>
 </testsuite>
</testsuites>
